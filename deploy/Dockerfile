# In a clone:
#   docker build -f deploy/Dockerfile -t pbem .
#   docker run --rm -it -v pbem:/data pbem init
#   docker run --rm -v pbem:/data pbem doctor
#   docker run -d --init --restart unless-stopped --stop-timeout 900 -v pbem:/data pbem

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin pbem \
    && install -d -o pbem -g pbem -m 700 /data
COPY --from=build /opt/pbem /opt/pbem
ENV PATH="/opt/pbem/bin:$PATH"
USER 10001:10001
# The settings, the OAuth token and an SQLite database.
VOLUME /data
WORKDIR /data
HEALTHCHECK --interval=2m --timeout=30s --start-period=2m \
    CMD ["pbem", "health", "--config", "/data/pbem.toml"]
ENTRYPOINT ["pbem"]
CMD ["serve", "--config", "/data/pbem.toml"]
