"""The learner's language. The core writes and stores English, and a page translates it as it is shown."""


def N_(message: str, /, **values: object) -> str:
    """Marks a message for the catalogues, and returns it in English with its values filled in."""
    return message.format(**values) if values else message


def Nn_(one: str, many: str, count: int, /, **values: object) -> str:
    """As `N_`, for a message whose wording depends on its `{count}`."""
    return (one if count == 1 else many).format(count=f"{count:,}", **values)
