# The server's image. From the project's root: docker build --file deploy/Dockerfile --tag hearsay .

FROM debian:12-slim AS build
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /source

# A separate layer, so that a change to the code does not install the compiler again.
COPY deploy/build.sh deploy/packages.txt deploy/
RUN sed -i '/libsdl2-dev\|fonts-/d' deploy/packages.txt \
 && source deploy/build.sh \
 && install_packages play package

COPY . .
RUN source deploy/build.sh \
 && configure_build build -DHEARSAY_BUILD_WINDOW=OFF -DHEARSAY_BUILD_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && cpack --config build/CPackConfig.cmake

FROM debian:12-slim

# The package knows which libraries the server needs. The user comes first, to have a fixed number.
COPY --from=build /source/build/packages/hearsay-server_*.deb /tmp/
RUN groupadd --gid 10001 hearsay \
 && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /var/lib/hearsay \
      --shell /usr/sbin/nologin hearsay \
 && install --directory --owner hearsay --group hearsay --mode 0700 /var/lib/hearsay \
 && apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends /tmp/hearsay-server_*.deb \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/*

# The data is one level down, so that it is private even on a volume whose root directory is not.
ENV HEARSAY_DATA=/var/lib/hearsay/data \
    HEARSAY_LISTEN=0.0.0.0:7777
USER 10001:10001
VOLUME /var/lib/hearsay
EXPOSE 7777/udp

# Start-up may have to copy and migrate a large database.
HEALTHCHECK --start-period=15m --interval=15s --timeout=10s CMD ["hearsay", "admin", "status"]
ENTRYPOINT ["hearsay"]
CMD ["serve"]
