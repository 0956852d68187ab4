# The service with PostgreSQL. In this folder:
#   (umask 077; echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env)
#   docker compose run --rm pbem init
#   docker compose run --rm pbem doctor
#   docker compose up -d        # more workers: --scale pbem=3

name: pbem

services:
  pbem:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      PBEM_DATABASE: postgresql://pbem@db/pbem
      # Not in the URL, where it would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes:
      - data:/data
    depends_on:
      db:
        condition: service_healthy
    networks: [default, database]
    restart: unless-stopped
    init: true
    stop_grace_period: 15m  # an SMTP server may take ten minutes over the mail in hand
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: &rotated
      driver: local

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: pbem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # By TCP: at its first start the server listens for a while on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pbem]
      interval: 5s
      retries: 12
    restart: unless-stopped
    logging: *rotated

networks:
  database:
    internal: true

volumes:
  data:
  database:
