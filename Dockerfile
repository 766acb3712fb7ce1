# A target for each service: docker build --target analyst -t peirce-analyst .
ARG PYTHON=python:3.11-slim

FROM ${PYTHON} AS build
WORKDIR /source
COPY requirements.lock .
RUN python -m venv /opt/peirce && /opt/peirce/bin/pip install --no-cache-dir -r requirements.lock
COPY . .
RUN /opt/peirce/bin/pip install --no-cache-dir --no-deps .

FROM ${PYTHON} AS base
RUN useradd --uid 10001 --no-create-home --home-dir /var/lib/peirce peirce \
    && install -d -o peirce -g peirce /var/lib/peirce /var/cache/peirce
COPY --from=build /opt/peirce /opt/peirce
ENV PATH=/opt/peirce/bin:$PATH \
    PEIRCE_HOME=/var/lib/peirce \
    PEIRCE_CACHE=/var/cache/peirce \
    HF_HOME=/var/cache/peirce/hub
USER 10001
ENTRYPOINT ["peirce"]

FROM base AS service
ENV PEIRCE_HEALTH_HOST=0.0.0.0 PEIRCE_HEALTH_PORT=9464
EXPOSE 9464
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PEIRCE_HEALTH_PORT'])); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]

FROM service AS analyst
CMD ["service", "analyst"]

FROM service AS synthesizer
CMD ["service", "synthesizer"]

FROM service AS challenger
CMD ["service", "challenger"]

FROM service AS integrator
CMD ["service", "integrator"]

FROM service AS verdict
CMD ["service", "verdict"]

FROM service AS aggregator
CMD ["service", "aggregator"]

FROM base AS gateway
ENV PEIRCE_HOST=0.0.0.0 PEIRCE_PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PEIRCE_PORT'])); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
CMD ["serve"]
