# One image for the API, the workers and the migrations. The compiler stays in the first stage.
FROM python:3.13-bookworm AS build
RUN python -m venv /opt/eights
WORKDIR /source
COPY requirements.txt ./
RUN /opt/eights/bin/pip install --no-cache-dir --no-deps -r requirements.txt
COPY pyproject.toml setup.py README.md ./
COPY core core
COPY service service
COPY workers workers
RUN /opt/eights/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 eights
COPY --from=build /opt/eights /opt/eights
ENV PATH=/opt/eights/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    EIGHTS_HOST=0.0.0.0
USER 10001
WORKDIR /home/eights
EXPOSE 8808
ENTRYPOINT ["eights-server"]
CMD ["api"]
