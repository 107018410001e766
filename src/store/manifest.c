#include "store/manifest.h"

#define F(member) FIELD(TYPE, member)

#define TYPE struct library
static const struct record library_record = RECORD(TYPE, F(name), F(versions));
#undef TYPE

#define TYPE struct needs
const struct record needs_record =
    RECORD(TYPE, F(arch), F(cuda), F(cpu_model), F(cpu_level),
           OBJECTS(TYPE, libraries, library_record), F(library_folders));
#undef TYPE

#define TYPE struct manifest
const struct record manifest_record =
    RECORD(TYPE, F(format), F(clsetup), F(suite_passed), OBJECT(TYPE, needs, needs_record));

const char *manifest_sums(const char *manifest, const char *notice, const char *receipt)
{
    return str_fmt("%s  " ARCHIVE_MANIFEST "\n%s  " ARCHIVE_NOTICE "\n%s  " ARCHIVE_RECEIPT "\n",
                   manifest, notice, receipt);
}
