# OpenCL for NVIDIA GPUs in a container under WSL2. From the checkout:
#
#     docker build -f docs/Dockerfile -t opencl .
#     docker run --rm --gpus all opencl
FROM debian:13 AS build
ARG OPTIONS=
COPY . /usr/src/clsetup

# An image is built with no GPU, so this proves nothing. --yes accepts NVIDIA's licence.
RUN rm -rf /usr/src/clsetup/build \
    && /usr/src/clsetup/bootstrap install --profile wsl-nvidia --no-verify --yes $OPTIONS \
    && clsetup export /opt/opencl.tar.gz

# The compilers stay behind. The packages here are clsetup's own libraries; the import adds LLVM's.
FROM debian:13
COPY --from=build /usr/local/bin/clsetup /usr/local/bin/clsetup
COPY --from=build /opt/opencl.tar.gz /opt/opencl.tar.gz
RUN apt-get update \
    && apt-get install -y --no-install-recommends libcurl4t64 libarchive13t64 libinih1 libjansson4 \
    && clsetup install --from /opt/opencl.tar.gz --no-verify --yes \
    && rm -rf /root/.local/state/clsetup /var/lib/apt/lists/*

# A container's first run checks the install on the GPU, and stops there if it is wrong.
ENTRYPOINT ["sh", "-c", "clsetup verify --if-changed >&2 && exec \"$@\"", "sh"]
CMD ["clinfo", "-l"]
