FROM python:3.11-slim-bookworm AS build
# "postgres,voice" adds speech, and with it Piper, which is GPL-3.0.
ARG EXTRAS=postgres
RUN python -m venv /opt/rehearse
WORKDIR /source
# The pins go first, so that a change to the code does not install them again.
COPY requirements.txt .
RUN /opt/rehearse/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/rehearse/bin/pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
# llama.cpp needs OpenMP. A new volume takes its owner from the folder that it covers.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home rehearse \
    && install --directory --owner rehearse --group rehearse /school /models
COPY --from=build /opt/rehearse /opt/rehearse
ENV PATH=/opt/rehearse/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    REHEARSE_HOME=/school \
    REHEARSE_MODE=school \
    XDG_CACHE_HOME=/models
USER rehearse
WORKDIR /school
VOLUME ["/school", "/models"]
EXPOSE 8501
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["rehearse", "serve", "--host=0.0.0.0", "--port=8501", "--no-browser"]
