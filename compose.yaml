# A school on one machine. Put DOMAIN and POSTGRES_PASSWORD in .env first: see docs/storage.md.
name: rehearse

services:
  studio:
    build:
      context: .
      args:
        EXTRAS: ${EXTRAS:-postgres}
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      REHEARSE_MODE: school
      REHEARSE_HOME: /school
      REHEARSE_DATABASE_URL: postgresql://rehearse@database/rehearse
      # Apart from the URL, so that no character in it needs escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - school:/school
      - models:/models
    networks: [web, data]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: rehearse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [data]
    healthcheck:
      # Over TCP, because the first start runs a temporary server that only has a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rehearse]
      interval: 5s
      retries: 20

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${DOMAIN:?Set DOMAIN in .env}", --to, "studio:8501"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    networks: [web]
    depends_on: [studio]

networks:
  web:
  data:
    internal: true

volumes:
  school:
  models:
  database:
  certificates:
