# One world in a container. From the project's root: docker compose --file deploy/compose.yaml up -d
name: hearsay

services:
  world:
    image: hearsay
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    stop_grace_period: 30s

    # Docker opens a published port whatever ufw says, so only this machine can join at first.
    # HEARSAY_PUBLISH=0.0.0.0:7777 lets others in.
    ports:
      - "${HEARSAY_PUBLISH:-127.0.0.1:7777}:7777/udp"
    environment:
      HEARSAY_PASSWORD: ${HEARSAY_PASSWORD:-}
      # HEARSAY_WORLD: /world
    volumes:
      - data:/var/lib/hearsay
      # - /srv/hearsay/my-world:/world:ro

    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local  # The default driver never rotates.

volumes:
  data:
