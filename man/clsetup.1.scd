clsetup(1)

# NAME

clsetup - make OpenCL work on NVIDIA GPUs under WSL2

# SYNOPSIS

*clsetup* [_COMMAND_ [_OPTION_...]]

# DESCRIPTION

NVIDIA ships no OpenCL for the Windows Subsystem for Linux, so programs there stop with error -1001.
*clsetup install* builds PoCL, an open-source OpenCL driver that runs on top of CUDA. It proves on
the GPU that the build computes correctly, and only then registers it for every program. It shows
its plan and asks once. It gets root through *sudo*(8), and uses root only to install packages and
to put the finished build in place.

Each installed build is a numbered _generation_, and the folder that holds them is the _store_. One
generation is active, and three are kept.

With no command, clsetup describes the state of this machine and says what to run next. It then
changes nothing, and exits with 0 whatever it finds.

# COMMANDS

*install*
	Build PoCL, prove that it works, and register it. It does only what is still to do, so the
	same command repairs an install, or continues one that was interrupted.

*doctor* [-- _PROGRAM_ [_ARGUMENT_...]]
	Find out why OpenCL does not work, whoever installed it, and what to do. With a program, run it,
	watch its OpenCL calls, and say on standard error why it fails or on which device it works.

*explain* [_CODE_|_NAME_|_MESSAGE_|_FILE_]
	Say what an error code, a message or a log means. With no argument, read standard input.

*compile* _FILE.cl_ [-- _BUILD-OPTION_...]
	Build a kernel, and show its errors at their lines. If you give no build options, they are read
	from _FILE.cl.options_, which *doctor* writes when it saves a kernel that failed to build.

*bench*
	Measure how fast a device computes, copies and compiles.

*plan*
	Show each choice, step and command of an install. It changes nothing and needs no root. It needs
	no network, except to download the archive for *--from* _URL_ into the cache.

*detect*
	Show the distro, driver, GPUs, CUDA toolkits, LLVMs and OpenCL drivers of this machine.

*fetch*
	Download what an install needs into the cache, and name the packages that are missing.

*export* _FILE_
	Write the active generation as one archive, which *install --from* installs on another machine.

*verify*
	Say what has changed since the last good run, and prove that the install still works. A failure
	is remembered until a later run repeats the failed check and passes.

*status*
	List the generations, and say whether the active one works and which fixes it lacks.

*rollback*
	Return to the generation that was active before this one.

*uninstall*
	Remove what clsetup made, and undo its changes. The packages that it added are listed, but not
	removed.

*env*
	Print the shell commands that make programs see this install and no other OpenCL driver.

*run* -- _PROGRAM_ [_ARGUMENT_...]
	Run a program so that it sees this install and no other OpenCL driver.

*completions* _SHELL_
	Print the completions for *bash*, *zsh* or *fish*.

# OPTIONS

*clsetup* _COMMAND_ *--help* lists the options that a command takes. A value follows its option
after a space or an equals sign. If you give an option twice, the last value counts, and a warning
names both. It is an error to give two files for *--from*, *--facts*, *--save* or *--compare*.

A relative path starts from the current folder. A leading *~* is your home folder, even in
_--prefix=~/ocl_, in a profile and under sudo. You may name a store through any symbolic link that
leads to it. Before it creates anything, clsetup refuses these paths:

- a Windows path such as _D:\\opencl_, and a path that starts with an unexpanded variable such as
  _'$HOME'_;
- a relative path, if the current folder has been deleted;
- a *--prefix*, *--vendors* or *--cache* that cannot be a folder, because a file or a dead link is
  in the way.

## What to install

*--profile* _NAME_|_FILE_
	*wsl-nvidia*, *linux-nvidia*, *cpu*, *wsl-intel*, or one of your own. The default is the one
	that fits this machine.

*--set* _KEY_=_VALUE_
	Choose *pocl*, *llvm*, *cuda* or *devices* yourself: a version, a range, or for LLVM and CUDA a
	path. It may be repeated.

*--from* _FILE_|_URL_
	Install an archive from *export*, and build nothing. It is code that every OpenCL program will
	load, so it must come from someone you trust. The options *--set*, *--rebuild*, *--mirror*,
	*--accept-failure* and *--facts* cannot go with it.

*--sha256* _CHECKSUM_
	Refuse the archive unless it has this checksum. A URL needs this option.

*--recipes* _DIR_
	Also read the recipes in this folder; see *clsetup-recipe*(5).

*--rebuild*
	Choose the versions again, and make a new generation even if nothing has changed.

*--no-verify*
	Skip the checks, as you must when you build a container image. The install then needs no GPU and
	no driver, but nothing proves that it works. You must also give *--profile* or *--from*.

*--accept-failure* _TEST_
	Continue even if this test of PoCL's test suite fails.

*-j*, *--jobs* _N_
	How many compilers run at once. The default depends on the machine's cores and memory.

## Where

*--user*
	Use an install in your home folder. Programs see it through *run* or *env*.

*--prefix* _DIR_
	Use this folder as the store.

*--vendors* _DIR_
	Use this folder for the _.icd_ files that register OpenCL drivers.

*--cache* _DIR_
	Keep downloads in this folder.

*--mirror* _URL_|*distro*
	Download each file from _URL_/_FILE_, and from nowhere else. On Debian, *distro* takes the same
	PoCL 6.0 tarball from Debian's source package, through apt.

*--offline*
	Use only the files in the cache, and install no package.

*--facts* _FILE_
	Plan or fetch for the machine that *clsetup detect --json* described.

*--sysroot* _DIR_
	Look at _DIR_ as if it were _/_. clsetup runs the tools and loads the drivers that it finds
	there, so use this only on a folder that you trust.

## For verify and rollback

*--quick*
	Leave out PoCL's test suite. Such a run does not clear an earlier failure of the suite, and a
	build that was installed with *--no-verify* stays unverified.

*--all*
	Check every built-in function of OpenCL C, and run the whole test suite on the CPU device too.

*--if-changed*
	Do the same as *--quick* if something has changed, and otherwise nothing. This is meant for
	_~/.profile_. It warns once about fixes that the generation lacks, and it is silent if nothing
	is installed.

*--to* _N_
	Activate this generation, which may be older or newer than the active one.

## For doctor, compile and bench

*--fix*
	Show the repairs as a plan, ask, and carry them out.

*--for* _APP_
	With *doctor*, say whether this application can use the devices, and how to make it do so.
	With *run*, select the GPU, set what this application needs, and say what was set.

*--report*
	Print Markdown for a bug report, without your user and host names.

*--device* _P:D_|_NAME_
	Choose a device by its platform and device numbers, by a part of its name, or as *gpu* or *cpu*.
	The default is the first GPU.

*--options* _TEXT_
	The kernel's build options.

*--save* _FILE_
	Save this run's figures in a file.

*--compare* _FILE_
	Show this run's figures beside the figures saved in that file.

## Questions and output

*--dry-run*
	Only show the plan.

*-y*, *--yes*
	Do not ask. This also accepts any licence in the plan. If there is no terminal to ask on and you
	leave out this option, a command that would ask says so and changes nothing.

*--json*
	Print one JSON object on standard output, and nothing else there.

*-v*, *--verbose*
	Show every command and its output.

*-q*, *--quiet*
	Show no progress. Warnings are still shown.

*-h*, *--help*
	Show the commands, or one command's options and examples.

*-V*, *--version*
	Show the version.

# EXIT STATUS

*0*
	Success.

*1*
	A step or a check failed, the install is broken, doctor found an error, a kernel does not build,
	or you answered no.

*2*
	The command line or an input file is wrong, the store has a newer format than this clsetup
	knows, or there is no terminal to ask on and no *--yes*.

*3*
	This machine cannot satisfy the profile, for instance because its GPU cannot be used. Or an
	archive does not fit it.

# ENVIRONMENT

*NO_COLOR*
	Turns colours off.

*TERM*
	With the value *dumb*, progress is shown as plain lines.

*http_proxy*, *https_proxy*, *all_proxy*, *no_proxy*
	The proxy for downloads. The names may be in lower or upper case.

*CURL_CA_BUNDLE*, *SSL_CERT_FILE*
	A file of certificates to trust, such as those of a company's proxy.

*XDG_CACHE_HOME*, *XDG_CONFIG_HOME*, *XDG_DATA_HOME*, *XDG_STATE_HOME*
	Move the folders that clsetup keeps in your home; see FILES.

# FILES

_/opt/clsetup/_
	The store. With *--user* it is _~/.local/share/clsetup/_.

_/etc/OpenCL/vendors/clsetup-pocl.icd_
	Registers the active generation for every program.

_~/.cache/clsetup/_
	The cache of downloads. It is safe to remove.

_~/.local/state/clsetup/_
	Builds, logs, and what your checks have found.

_~/.config/clsetup/_
	Your own _recipes/_ and _profiles/_.

# EXAMPLES

Install, and see the GPU:

	clsetup install++
clinfo -l

Find out why a program sees no device:

	clsetup doctor --for pyopencl

# SEE ALSO

*clsetup-recipe*(5), *clinfo*(1)

The full manual is in _share/doc/clsetup/_, below the prefix that clsetup is installed in.
