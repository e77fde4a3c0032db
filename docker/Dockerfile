# One image for every process. Build from the repository's root.
FROM python:3.14-slim

ARG EXTRAS=s3
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]"
RUN useradd --create-home --uid 1000 ebportal && install -d -o ebportal -g ebportal /data

USER ebportal
WORKDIR /home/ebportal
# The packages' folder is read-only for this user, so compiled loops are cached elsewhere.
ENV EBPORTAL_DATA=/data EBPORTAL_LOG_JSON=1 NUMBA_CACHE_DIR=/home/ebportal/.cache/numba PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["ebportal"]
CMD ["web", "--host", "0.0.0.0"]
