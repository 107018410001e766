#include "detect/elf.h"

#include "base/fs.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef ElfW(Shdr) section;

struct image {
    const char *bytes;
    size_t size;
    const section *names; /* the strings of the section that is being read */
};

/* False where the object does not lie within the file. */
static bool take(const struct image *image, size_t offset, void *object, size_t size)
{
    if (offset > image->size || size > image->size - offset)
        return false;
    memcpy(object, image->bytes + offset, size);
    return true;
}
#define TAKE(image, offset, object) take(image, offset, &(object), sizeof(object))

static const char *name_at(const struct image *image, size_t index)
{
    const size_t offset = image->names->sh_offset + index;
    if (offset >= image->size)
        return "";
    return str_ndup(image->bytes + offset, strnlen(image->bytes + offset, image->size - offset));
}

static void read_dynamic(const struct image *image, const section *header, struct elf *elf)
{
    ElfW(Dyn) entry;
    for (size_t at = header->sh_offset; TAKE(image, at, entry) && entry.d_tag != DT_NULL;
         at += sizeof(entry)) {
        if (entry.d_tag == DT_NEEDED)
            libraries_add(&elf->needed, name_at(image, entry.d_un.d_val), (strv){0});
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
            elf->folders =
                strv_union(elf->folders, str_split(name_at(image, entry.d_un.d_val), ":"));
    }
}

static void read_needed_versions(const struct image *image, const section *header, struct elf *elf)
{
    ElfW(Verneed) file = {.vn_next = 1};
    for (size_t at = header->sh_offset; file.vn_next && TAKE(image, at, file); at += file.vn_next) {
        strv versions = {0};
        ElfW(Vernaux) version = {.vna_next = 1};
        for (size_t in = at + file.vn_aux; version.vna_next && TAKE(image, in, version);
             in += version.vna_next)
            if (!(version.vna_flags & VER_FLG_WEAK))
                PUSH(versions, name_at(image, version.vna_name));
        libraries_add(&elf->needed, name_at(image, file.vn_file), versions);
    }
}

static void read_defined_versions(const struct image *image, const section *header, struct elf *elf)
{
    ElfW(Verdef) version = {.vd_next = 1};
    ElfW(Verdaux) name;
    for (size_t at = header->sh_offset;
         version.vd_next && TAKE(image, at, version) && TAKE(image, at + version.vd_aux, name);
         at += version.vd_next)
        PUSH(elf->versions, name_at(image, name.vda_name));
}

static struct elf read_image(struct image image)
{
    struct elf elf = {0};
    ElfW(Ehdr) file;
    if (!TAKE(&image, 0, file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 ||
        file.e_shentsize != sizeof(section))
        return elf;
    section header;
    section names;
    image.names = &names;
    for (size_t i = 0; i < file.e_shnum; i++) {
        if (!TAKE(&image, file.e_shoff + i * sizeof(section), header) ||
            !TAKE(&image, file.e_shoff + header.sh_link * sizeof(section), names))
            break;
        if (header.sh_type == SHT_DYNAMIC)
            read_dynamic(&image, &header, &elf);
        else if (header.sh_type == SHT_GNU_verneed)
            read_needed_versions(&image, &header, &elf);
        else if (header.sh_type == SHT_GNU_verdef)
            read_defined_versions(&image, &header, &elf);
    }
    return elf;
}

struct elf elf_read(const char *path)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return (struct elf){0};
    const size_t size = (size_t)info.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return (struct elf){0};
    const struct elf elf = read_image((struct image){.bytes = bytes, .size = size});
    munmap(bytes, size);
    return elf;
}
