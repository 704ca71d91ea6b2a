"""Playing a scene. Nothing here touches storage."""
