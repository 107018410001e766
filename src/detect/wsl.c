#include "detect/parts.h"

static strv gpu_vendors(const struct root *root, const struct driver *driver)
{
    strv vendors = {0};
    /* The driver store keeps the drivers of cards that are gone. WSL fills its lib folder from
     * those in use, which only NVIDIA's driver makes use of. */
    if (str_eq(driver->status, "ok") || root_has(root, WSL_LIBRARIES "/libcuda.so.1"))
        PUSH(vendors, "nvidia");
    if (root_first(root, WSL_DRIVERS, STRV("iigd*", "igdlh*")))
        PUSH(vendors, "intel");
    if (root_first(root, WSL_DRIVERS, STRV("u0*.inf_*", "amdwddmg*")))
        PUSH(vendors, "amd");
    return vendors;
}

void detect_wsl(const struct root *root, struct facts *facts)
{
    struct wsl *wsl = &facts->wsl;
    wsl->kernel = str_trim(root_text(root, "/proc/sys/kernel/osrelease") ?: "");
    wsl->dxg = root_has(root, "/dev/dxg");
    const bool marked =
        root_first(root, "/", STRV("run/WSL", "mnt/wsl", "mnt/wslg", "usr/bin/wslinfo"));
    const bool microsoft = str_has(str_lower(wsl->kernel), "microsoft");
    if (str_glob(wsl->kernel, "4.4.*-Microsoft"))
        wsl->version = 1;
    else if (microsoft || marked || wsl->dxg)
        wsl->version = 2;
    wsl->custom_kernel = wsl->version && !microsoft;
    /* A distro that was imported from an image keeps .dockerenv, but has WSL's own /run/WSL. */
    if (root_first(root, "/", STRV(".dockerenv", "run/.containerenv")))
        wsl->container = !root_has(root, "/run/WSL");
    else
        wsl->container = wsl->version == 2 && !marked && !root_has(root, "/init") &&
                         !root_has(root, WSL_LIBRARIES);
    if (wsl->version == 2)
        wsl->gpu_vendors = gpu_vendors(root, &facts->driver);
}
