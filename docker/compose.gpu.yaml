# Puts prediction and training on an NVIDIA GPU: docker compose -f compose.yaml -f compose.gpu.yaml up
x-gpu: &gpu
  image: ebportal:gpu
  build: { args: { EXTRAS: "s3,gpu" } }
  environment: { EBPORTAL_REQUIRE_GPU: "1" }
  deploy:
    resources:
      reservations:
        devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

services:
  predict: *gpu
  train: *gpu
