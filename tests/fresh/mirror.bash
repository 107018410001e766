# shellcheck shell=bash disable=SC2154  # root.bash sets $cache, and tests/fresh/run the others
# A mirror of what an install downloads. NVIDIA's host is not called: the two CUDA archives are
# packed in its layout from conda-forge's copies of the same files, so their checksums differ.

mirror=$cache/mirror

# pack_cuda: leaves the archives in $mirror, and the toolkit that they came from in $cache/cuda.
pack_cuda() {
    local parts=$scratch/parts name from=$cache/cuda/targets/x86_64-linux
    command -v micromamba >/dev/null || fail "this needs micromamba"
    rm -rf "$cache/cuda"
    micromamba create --quiet --yes --prefix "$cache/cuda" --channel conda-forge cuda-version=12.9 \
        cuda-nvcc-tools cuda-nvvm-tools cuda-cudart-dev cuda-crt-dev_linux-64 cuda-driver-dev
    mkdir -p "$parts"/cuda_{cudart/include,nvcc/{bin,include,nvvm}}
    cp -a "$from/lib" "$parts/cuda_cudart"
    cp "$from"/include/*.h{,pp} "$parts/cuda_cudart/include"
    cp -r "$from/include/crt" "$parts/cuda_nvcc/include"
    cp "$cache"/cuda/bin/nvcc{,.profile} "$parts/cuda_nvcc/bin"
    cp -r "$cache/cuda/nvvm/libdevice" "$parts/cuda_nvcc/nvvm"
    while read -r name; do
        XZ_OPT=-1 tar -C "$parts" -cJf "$mirror/$name" "${name%%-*}"
    done < <(sed -n 's/^file = //p' "$checkout/recipes/cuda-12.9.ini")
}

# Prints the built-in recipe of CUDA 12.9, with the checksums and sizes of the mirror's archives.
cuda_recipe() {
    local line file
    while read -r line; do
        case $line in
        'file = '*) file=$mirror/${line#* = } ;;
        'sha256 = '*) line="sha256 = $(sha256sum <"$file" | cut -c1-64)" ;;
        'bytes = '*) line="bytes = $(wc -c <"$file")" ;;
        esac
        echo "$line"
    done <"$checkout/recipes/cuda-12.9.ini"
}

fill_mirror() {
    [[ ! -f $mirror/cuda-12.9.ini ]] || return 0
    step "the mirror"
    mkdir -p "$mirror"
    HOME=$scratch "$checkout/build/clsetup" fetch --quiet --profile cpu --mirror distro --cache "$mirror"
    pack_cuda
    cuda_recipe >"$scratch/cuda-12.9.ini"
    mv "$scratch/cuda-12.9.ini" "$mirror"
}

# Serves it on the loopback interface, at $mirror_url, until the case ends.
serve_mirror() {
    local said
    fill_mirror
    exec {said}< <(exec python3 -u -m http.server --bind 127.0.0.1 --directory "$mirror" 0 2>/dev/null)
    # shellcheck disable=SC2064  # that process
    trap "kill $!" EXIT
    # shellcheck disable=SC2034
    mirror_url=$(grep -om1 'http://[0-9.:]*' <&"$said")
}
