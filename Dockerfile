FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/whetstone \
    && /opt/whetstone/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/whetstone /opt/whetstone
RUN useradd --create-home whetstone && install -d -o whetstone -m 700 /data
ENV PATH=/opt/whetstone/bin:$PATH WHETSTONE_DATA=/data PYTHONUNBUFFERED=1
USER whetstone
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["whetstone", "serve", "--host", "0.0.0.0"]
