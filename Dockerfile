FROM python:3.11-slim-bookworm

RUN useradd --create-home --uid 10001 newsgraph && install -d -o newsgraph /data

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY newsgraph /src/newsgraph
RUN pip install --no-cache-dir -c /src/constraints.txt /src && rm -r /src

USER 10001
WORKDIR /data
# Kernels are compiled for the machine on first use, and kept with the data.
ENV NEWSGRAPH_DB=/data/graph NEWSGRAPH_CACHE=/data/cache
VOLUME /data
# `serve --host 0.0.0.0` needs NEWSGRAPH_TOKEN. Give it when the container starts, never in the image.
EXPOSE 8000
ENTRYPOINT ["newsgraph"]
CMD ["--help"]
