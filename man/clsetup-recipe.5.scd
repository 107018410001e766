clsetup-recipe(5)

# NAME

clsetup-recipe - the recipe and profile files of clsetup

# SYNOPSIS

_~/.config/clsetup/recipes/\*.ini_++
_~/.config/clsetup/profiles/\*.ini_

# DESCRIPTION

A recipe says what can be installed, and how. There are three kinds: a release of PoCL, the parts
of a CUDA toolkit to download, and a distro's packages. A profile says what a kind of machine
wants.

*clsetup*(1) has built-in recipes and profiles. Put your own in the folders above (below
*XDG_CONFIG_HOME*, if that is set), or name them with *--recipes* _DIR_ and *--profile* _FILE_.
Your recipe replaces a built-in recipe of the same name and version, and your profile replaces one
of the same name.

If a file has a mistake, clsetup names the line and exits with status 2 before it changes anything.
It does the same if two different files in one folder define the same recipe or profile, unless the
file whose name sorts first includes the other. To try a file, run *clsetup plan*.

# SYNTAX

Files are INI, in UTF-8. CRLF, a byte-order mark and indentation make no difference. Keys and the
names of sections may have any case. Quotes around a whole value are dropped. *#* or *;* starts a
comment at the start of a line or after a space, even inside quotes. An unknown section or key is
an error, and so is an empty value. No value is ever passed to a shell.

A key is optional and may be given only once, unless this page marks it as follows:

(list)
	It may be repeated, and each line is one item.

(words)
	It may be repeated, and a line may hold several items, with spaces or commas between them.

(required)
	Its section must have it.

A section that is shown with a _LABEL_ may be repeated. The label is free text and may be left out,
except that it links a *[need]* to its *[package]*.

## Values

_VERSION_
	Numbers with dots between them.

_RANGE_
	Bounds with commas between them, like *>=14, <19, !=17*. Only as many parts are compared as the
	bound has, so 18.1.3 matches *18*.

_NUMBER_
	A whole number, not negative.

_NAME_
	A word that starts with a letter or a digit and has no slash.

_PATH_
	A relative path that does not lead out of its folder.

_URL_
	An address that starts with *https://*, *http://* or *file:///*.

_FILE_
	A file that is read along with this one. clsetup looks for it beside the file that names it, and
	then among the built-in files.

_FOLDER_
	A folder, which is looked for in the same way. All the files in and below it are read, except
	hidden ones.

_TEMPLATE_
	Text in which *${*_fact_*}* stands for that fact's value.

_CONDITION_
	_FACT OP VALUE_, with one of *==*, *!=*, *<*, *<=*, *>* and *>=*. Join several with *and* and
	*or*; *and* binds tighter. A test of an absent fact is false. If a fact has several values,
	*==* is true if any of them matches, and *!=* is true if none does.

## Limits

A line may have 4096 bytes, not counting its comment. A file may have 1 MiB, counting the files that
it includes. Includes may nest 4 deep. One recipe or profile may name 256 other files, counting
those in a _FOLDER_. Its patches and files may have 16 MiB each, and 32 MiB in all.

# COMMON KEYS

The first section of each kind of file, *[profile]* or *[recipe]*, takes these:

*format* = *1* (required)
	The version of this format. An included file need not have it.

*include* = _FILE_ (list)
	Reads that file at this place. If a key that takes one value is given again after the include,
	the later value is used.

Each section with a _LABEL_ takes this key:

*when* = _CONDITION_ (list)
	The section applies only if all of its conditions are true.

# COMMON SECTIONS

These may be in a profile or in a PoCL recipe.

## [need LABEL]

Something that must be on the machine. If it is not, the packages of the *[package]* section with
the same label are installed.

*program* = _NAME_ (words)
	Programs that must be there.

*header* = _PATH_ (words)
	C headers that must be there.

*library* = _NAME_ (words)
	Libraries that must be there, by file name.

*version* = _RANGE_
	The versions that the programs may have.

*icd* = _GLOB_
	An OpenCL driver must be registered whose library matches this glob.

*optional* = *yes* | *no*
	With *yes*, its packages are installed only if other packages are needed too, and the install
	continues without it.

## [warn LABEL]

*message* = _TEMPLATE_ (list, required)
	A warning for the plan. Its lines are joined by spaces.

*hint* = _TEMPLATE_ (list)
	What to do about it.

*advice* = _NAME_ (list)
	The name of a built-in set of hints: *update-wsl*, *restart-wsl* or *windows-driver*.

# PROFILES

## [profile]

*--set* _KEY_=_VALUE_ overrides the last four keys. For *pocl*, *llvm* and *cuda*, the default is
*auto*, which leaves the choice to clsetup.

*name* = _NAME_
	The name for *--profile*. The default is the file's, without _.ini_.

*summary* = _TEXT_
	What it installs, in a few words.

*devices* = *cuda* | *cpu* | *cuda, cpu*
	PoCL's drivers to build. It must be there, unless *pocl* is *none*.

*pocl* = _RANGE_ | *none*
	The release. With *none*, the profile only installs packages.

*llvm* = _RANGE_ | _LLVM-CONFIG_
	LLVM's version, or the path of its llvm-config. A value with a slash is a path.

*cuda* = _RANGE_ | _DIR_
	The toolkit's version, or its folder.

## [default LABEL]

*priority* = _NUMBER_
	Without *--profile*, clsetup takes the profile whose *[default]* section applies and has the
	highest priority. The default is 0.

## [refuse LABEL]

The first such section that applies stops the plan, with exit status 3.

*message* = _TEMPLATE_ (list, required)
	The reason. Its lines are joined by spaces.

*hint* = _TEMPLATE_ (list)
	What to do, one step a line.

*advice* = _NAME_ (list)
	As in *[warn]*.

# POCL RECIPES

## [recipe]

*name* = *pocl* (required)
	The kind of recipe.

*version* = _VERSION_ (required)
	The release.

## [source]

*url* = _URL_ (required)
	The release's tarball.

*file* = _NAME_ (required)
	Its name in the cache, and below the address of *--mirror*.

*sha256* = _CHECKSUM_ (required)
	64 hexadecimal digits.

*bytes* = _NUMBER_
	The tarball's size. A longer download is refused. Without this key, the limit is 1 GiB.

*debian_suite* = _NAME_
	For *--mirror distro*: the Debian release that has the same tarball.

*debian_package* = _NAME_
	The source package that holds it there.

*debian_file* = _NAME_
	Its name in that package.

## [requires]

*llvm* = _RANGE_
	The versions of LLVM that this release builds with.

*cuda* = _RANGE_
	The versions of the CUDA toolkit that it builds with.

*work_mb* = _NUMBER_
	The disk space that the build needs, in MB.

*store_mb* = _NUMBER_
	The disk space that the install needs.

*job_memory_mb* = _NUMBER_
	The memory that one compiler needs. It limits the number of jobs.

## [tested]

*llvm* = _VERSION_ (words)
	The versions of LLVM with which this release has passed its checks. clsetup prefers a tested
	pair of PoCL and LLVM, and warns about any other pair. A built-in release with no tested LLVM is
	used only if *--set pocl* or a profile asks for it.

*prefer* = _VERSION_ (words)
	The order in which to choose among the tested versions. An installed version always comes first.
	Without this key, newer versions come before older ones.

## [series]

*folder* = _FOLDER_
	A folder of patches, which is copied to _${work}/series/_. Its _\*.patch_ files are applied with
	*patch -p1*, in the order of their names, and must fit with no fuzz. Then the files in its
	subfolder _source/_ are added to PoCL's source. All this comes before any *[patch]*.

## [patch LABEL]

*file* = _FILE_ (required)
	A patch for *patch -p1*. These patches are applied in order, with the usual fuzz.

## [fix LABEL]

This section holds the warning for users whose installed build, or generation, lacks one of the
recipe's patches. The label is the fix's name in the JSON member *missing_fixes*. In a *when*
condition, *device* and the versions of PoCL, LLVM and CUDA describe that generation. The fixes of a
built-in recipe still apply if your recipe replaces it.

*patch* = _NAME_ (required)
	A patch of the series or of a *[patch]*, without its number and *.patch*. A generation has
	the fix if it has a patch of that name. If the recipe itself has no such patch, the section is
	ignored.

*wrong* = _TEXT_ (required)
	What goes wrong without the patch, in one short sentence.

*fails_maths* = *yes* | *no*
	With *yes*, a failed *maths* check of such a generation counts as this fault, and is only a
	warning. A new build must always pass the check.

*fails_runtime* = *yes* | *no*
	The same for the *runtime* check.

## [file LABEL]

*file* = _FILE_ (required)
	It is copied to _${work}/files/_, where a *define* can name it.

## [cmake LABEL]

*define* = _TEMPLATE_ (list)
	One *-D* argument for CMake, as _VARIABLE_=_VALUE_. If it uses a fact that is absent, the
	plan stops.

## [build]

*generator* = _TEXT_
	CMake's generator.

*target* = _NAME_ (words)
	What to build. The default is everything.

## [install]

*component* = _NAME_ (words)
	CMake's components to install. The default is everything.

*prefix* = _PATH_
	CMake's install prefix, without its first slash. The default is _usr/local_.

*library* = _PATH_
	The library to register, below the prefix. The default is _lib/libpocl.so_.

*keep* = _GLOB_ (words)
	Libraries that PoCL loads. Their packages are marked so that autoremove leaves them.

## [copy LABEL]

*from* = _TEMPLATE_ (required)
	A file to add to the install.

*to* = _PATH_ (required)
	Its path inside the install.

## [run-need LABEL]

Something that *clsetup install --from* needs on the machine, besides the libraries that the archive
names. The keys mean the same as in *[need]*, whose sections apply only to a build.

*program* = _NAME_ (words)

*header* = _PATH_ (words)

*library* = _NAME_ (words)

*version* = _RANGE_

*icd* = _GLOB_

*optional* = *yes* | *no*

## [suite LABEL]

This section selects some of PoCL's own tests. Each device that is built needs such a section.

*device* = *cuda* | *cpu* (required)
	The device that it is for.

*full* = *yes* | *no*
	With *yes*, these tests are for *clsetup verify --all*, and otherwise for an install. If a
	device has only one such section, it serves for both.

*label* = _REGEX_
	Only tests with this CTest label.

*include* = _REGEX_ (list)
	Only tests whose name matches one of these.

*exclude* = _REGEX_ (list)
	No test whose name matches one of these.

*env* = _VARIABLE_=_VALUE_ (list)
	The tests' environment.

*target* = _NAME_ (words)
	What to build before they run.

*timeout_s* = _NUMBER_
	The limit for one test, in seconds. The default is 600.

## [known-failure LABEL]

*test* = _TEXT_ (list, required)
	The whole name of a test whose failure gives only a warning.

# CUDA RECIPES

A CUDA recipe is used if no installed toolkit fits.

## [recipe]

*name* = *cuda* (required)
	The kind of recipe.

*version* = _VERSION_ (required)
	The toolkit's version.

## [toolkit]

*licence* = _URL_ (required)
	The licence that the user accepts before the download.

*arch* = _TEXT_ (required)
	The value of *cpu.arch* that the archives are for.

*libdevice* = _PATH_ (required)
	Where libdevice is, in the unpacked root.

*stub* = _PATH_ (required)
	Where the _libcuda.so_ to link against is.

*work_mb* = _NUMBER_
	The disk space that the unpacked archives need, in MB.

## [archive LABEL]

All the archives are unpacked into one root folder, without their top folders. The keys mean the
same as in *[source]*.

*url* = _URL_ (required)++
*file* = _NAME_ (required)++
*sha256* = _CHECKSUM_ (required)++
*bytes* = _NUMBER_

# PACKAGES RECIPES

clsetup uses the first packages recipe whose *[distro]* section fits the machine. It tries yours
before the built-in ones.

## [recipe]

*name* = *packages* (required)
	The kind of recipe.

## [distro]

*when* = _CONDITION_ (list, required)
	The machines that it is for.

*manager* = *apt* | *dnf* | *pacman* | *zypper* (required)
	The package manager.

*forbid* = _GLOB_ (words)
	Packages that must never be installed, such as NVIDIA's Linux driver.

*llvm_prefix* = _TEMPLATE_ (required)
	The folder in which the packages of an LLVM put it.

*llvm_mb* = _NUMBER_
	The disk space that those packages need, in MB.

## [package LABEL]

*name* = _NAME_ (words, required)
	The packages that satisfy the *[need]* or *[run-need]* with this label. A name may hold
	*${*_fact_*}*. The label *llvm* is for LLVM and Clang. *clsetup doctor --fix* uses the labels
	*loader* and *opencl*. For a library that an archive needs, the label is the library's name
	without its version, such as *libLLVM*.

## [llvm LABEL]

*version* = _VERSION_ (words, required)
	The major versions that the distro offers. The first section that applies is used.

# FACTS

*distro.id*, *distro.version*, *distro.codename*
	From *os-release*(5). A derivative has its base's code name.

*distro.family*
	Several values: the distro's id, and the ids of the distros that it is like.

*wsl.version*, *wsl.kernel*
	WSL's version, which is 1 or 2, or 0 outside WSL; and the Linux kernel's version.

*wsl.container*, *wsl.dxg*
	*yes* or *no*: whether this is a container on WSL, and whether _/dev/dxg_ is there.

*wsl.gpu*
	The vendors of the GPUs: one or more of *nvidia*, *intel* and *amd*; or *none*.

*driver.status*
	The state of NVIDIA's driver: *ok*, *missing* or *failed*.

*driver.library*, *driver.cuda_version*, *driver.problem*
	The driver's path, the newest CUDA that it runs, and why it fails.

*driver.from_wsl*
	*yes* if that library is WSL's, else *no*.

*gpu.compute_capability*
	The lowest compute capability among the GPUs.

*cpu.arch*, *cpu.level*
	Like *x86_64* and *x86-64-v3*.

*profile.explicit*, *verify*
	*yes* or *no*: whether *--profile* is given, and whether the checks will run.

*device*
	One or both of *cuda* and *cpu*.

The facts below are absent in *[default]*, *[refuse]*, *[distro]* and *[llvm]*, because those
sections are read before any version is chosen. In *[default]*, the fact *device* is absent too. A
section *[fix]* has *device* and the versions. A section *[known-failure]* has only the facts of the
machine, which are listed above as far as *cpu.level*. clsetup warns if a condition tests a fact
that its section lacks.

*pocl.version*, *llvm.version*, *llvm.major*, *llvm.config*, *llvm.libdir*
	The chosen PoCL and LLVM.

*llvm.host_cpu*
	LLVM's name for this CPU, or *unknown*.

*cuda.version*, *cuda.root*, *cuda.libdevice*, *cuda.libcuda*
	The chosen toolkit, and what to link against.

*work*
	The folder in which PoCL is built.

# EXAMPLES

A profile for both devices under WSL, with LLVM 14:

```
[profile]
format = 1
devices = cuda, cpu
llvm = 14
include = parts/wsl.ini
```

The built-in recipe of PoCL 6.0, with one more option for older GPUs:

```
[recipe]
format = 1
name = pocl
include = pocl-6.0.ini

[cmake no-half]
when = device == cuda and gpu.compute_capability < 8
define = ENABLE_CUDA_FP16=OFF
```

# SEE ALSO

*clsetup*(1), *cmake*(1), *ctest*(1)
