FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY requirements/dev.txt requirements/
COPY protocol protocol
COPY server server
COPY client client
RUN python -m venv --without-pip /opt/furtif \
    && pip --python /opt/furtif/bin/python install --no-cache-dir --constraint requirements/dev.txt ".[cluster]"

FROM python:3.11-slim
RUN useradd --uid 8470 --no-create-home furtif && install -d -o furtif -m 700 /data
COPY --from=build /opt/furtif /opt/furtif
ENV PATH=/opt/furtif/bin:$PATH FURTIF_HOST=0.0.0.0 FURTIF_DATA=/data
USER 8470
VOLUME /data
EXPOSE 8470
CMD ["furtif", "serve"]
