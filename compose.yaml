# Whetstone with PostgreSQL. docs/hosting.md explains the variables, which go in a file named .env beside this one.
services:
  whetstone:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://whetstone@database/whetstone
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      WHETSTONE_URL: ${WHETSTONE_URL:-http://localhost:8000}
      # A proxy on the host reaches the container from the gateway of the network below.
      WHETSTONE_PROXIES: 172.29.47.1
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: whetstone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "whetstone"]
      interval: 3s
      retries: 20
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  data:
  database:

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.47.0/24
          gateway: 172.29.47.1
