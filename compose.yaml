# POSTGRES_PASSWORD=$(openssl rand -hex 24) goes in .env, with any of Empanel's own settings.
services:
  empanel:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://empanel:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/empanel
    ports:
      - 127.0.0.1:4000:4000
    # Requests under way get 10 seconds to finish.
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: empanel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image is still making its database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, empanel]
      interval: 2s
      retries: 30

volumes:
  postgres:
