# A server for the internet: Caddy for TLS, Furtif, and Mosquitto for the feed. See docs/hosting.md.
#
# POSTGRES_PASSWORD alone chooses the store: SQLite if it is empty, or else PostgreSQL. A profile must not, because
# Compose leaves a container running when its profile is switched off. For the same reason each store's servers have
# network names of their own, `server` or `cluster-server…`, and Caddy is given one kind: it cannot reach a leftover.
name: furtif

x-service: &service
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-server: &server
  <<: *service
  build: .
  init: true
  depends_on:
    mosquitto:
      condition: service_started
    postgres:
      condition: service_healthy
      required: false  # it exists only in the profile `cluster`
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import os, urllib.request as r; r.urlopen(f"http://127.0.0.1:{os.environ['FURTIF_PORT']}/healthz")
    interval: 30s
    timeout: 5s
    start_period: 15s

x-server-settings: &server-settings
  FURTIF_PORT: "8470"
  FURTIF_PUBLIC_URL: https://${DOMAIN:?set it in .env}${PREFIX:-}
  FURTIF_TRUSTED_PROXY: &front ${FRONT_SUBNET:-172.29.84.0/24}
  FURTIF_MQTT: mqtt://furtif:${MQTT_SERVER_PASSWORD:?set it in .env}@mosquitto:1883
  FURTIF_PASSWORD: ${FURTIF_PASSWORD:-}
  FURTIF_KEEP_DAYS: ${FURTIF_KEEP_DAYS:-}
  FURTIF_NO_BROUGHT_PACKS: ${FURTIF_NO_BROUGHT_PACKS:-}
  FURTIF_LOG_LEVEL: info
  FURTIF_LOG_FORMAT: json

services:
  # It has no profile, so it always runs: alone on SQLite, or as the first node of the cluster.
  furtif:
    <<: *server
    environment:
      <<: *server-settings
      FURTIF_DATABASE: ${POSTGRES_PASSWORD:+postgresql://furtif:${POSTGRES_PASSWORD}@postgres/furtif}
      FURTIF_NODE_NAME: ${POSTGRES_PASSWORD:+cluster-server:8470}
    volumes: ["games:/data"]
    networks:
      front:
        aliases: ["${POSTGRES_PASSWORD:+cluster-}server"]
      back:

  # The profile `cluster` adds these two. See docs/cluster.md.
  node2:
    <<: *server
    profiles: [cluster]
    environment:
      <<: *server-settings
      FURTIF_DATABASE: postgresql://furtif:${POSTGRES_PASSWORD:-}@postgres/furtif
      FURTIF_NODE_NAME: cluster-server2:8470
    tmpfs: [/tmp, "/data:uid=8470,mode=700"]
    networks:
      front:
        aliases: [cluster-server2]
      back:

  postgres:
    <<: *service
    profiles: [cluster]
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: furtif
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}  # the image refuses to start with none
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, furtif]
      interval: 5s
      timeout: 5s

  mosquitto:
    <<: *service
    image: eclipse-mosquitto:2.0
    user: mosquitto
    entrypoint: [sh, /deploy/mosquitto.sh]
    environment:
      MQTT_SERVER_PASSWORD: ${MQTT_SERVER_PASSWORD:?set it in .env}
      MQTT_READER_PASSWORD: ${MQTT_READER_PASSWORD:?set it in .env}
    volumes: ["./deploy:/deploy:ro"]
    networks: [back]
    healthcheck:
      test: [CMD-SHELL, 'mosquitto_sub -E -t furtif/status -u reader -P "$$MQTT_READER_PASSWORD"']
      interval: 30s
      timeout: 5s

  caddy:
    <<: *service
    image: caddy:2.11  # its /data/caddy can be written by any user
    user: "8471:8471"
    command: [caddy, run, --config, /deploy/Caddyfile]
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN:?set it in .env}
      PREFIX: ${PREFIX:-}
      UPSTREAM: ${POSTGRES_PASSWORD:+cluster-}server:8470${POSTGRES_PASSWORD:+ cluster-server2:8470}
      XDG_CONFIG_HOME: /tmp  # Caddy saves a copy of its configuration there, and the rest is read-only
    ports: ["80:80", "443:443"]
    volumes: ["./deploy:/deploy:ro", "certificates:/data"]
    networks: [front]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s
      timeout: 5s

networks:
  front:
    ipam:
      config:
        - subnet: *front
  back:

volumes:
  games:
  database:
  certificates:
