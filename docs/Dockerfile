# OpenCL for NVIDIA GPUs in a container under WSL2. From the checkout:
#
#     docker build -f docs/Dockerfile -t opencl .
#     docker run --rm --gpus all opencl
FROM debian:13
ARG OPTIONS=
COPY . /usr/src/clsetup

# An image is built with no GPU, so this proves nothing. --yes accepts NVIDIA's licence.
RUN rm -rf /usr/src/clsetup/build \
    && /usr/src/clsetup/bootstrap install --profile wsl-nvidia --no-verify --yes $OPTIONS \
    && rm -rf /usr/src/clsetup /root/.cache/clsetup /root/.local/state/clsetup /var/lib/apt/lists/*

# A container's first run checks the install on the GPU, and stops there if it is wrong.
ENTRYPOINT ["sh", "-c", "clsetup verify --if-changed >&2 && exec \"$@\"", "sh"]
CMD ["clinfo", "-l"]
