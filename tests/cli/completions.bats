#!/usr/bin/env bats
# The completions, by pressing Tab in each shell.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# With a shell that is ready at the prompt "ready>".
completes_all() {
    mkdir 'my folder'
    touch kernel.cl
    while IFS='|' read -r typed completed; do
        press C-u C-l
        press -l "clsetup $typed"
        press Tab
        shows "^ready> *clsetup $completed"
    done <<'EOF'
unin|uninstall$
install --prof|install --profile=?$
install --yes --profile wsl-n|install --yes --profile wsl-nvidia$
plan --profile=li|plan --profile=linux-nvidia$
plan --set dev|plan --set devices.?=$
doctor --for pyo|doctor --for pyopencl$
verify --if|verify --if-changed$
rollback --t|rollback --to=?$
fetch --cache my|fetch --cache my. folder/$
compile ker|compile kernel.cl$
completions z|completions zsh$
run -- sha256s|run -- sha256sum$
EOF
}

@test "bash" {
    echo 'source <(clsetup completions bash); PS1="ready> "' >rc
    terminal 80 bash --rcfile rc
    shows '^ready>'
    completes_all
}

@test "zsh, from its start-up file" {
    echo 'autoload compinit; compinit -u; source <(clsetup completions zsh); PS1="ready> "' >"$HOME/.zshrc"
    terminal 80 zsh
    shows '^ready>'
    completes_all
}

@test "zsh, from a file in fpath" {
    clsetup completions zsh >"$HOME/_clsetup"
    echo 'fpath+=(~); autoload compinit; compinit -u; PS1="ready> "' >"$HOME/.zshrc"
    terminal 80 zsh
    shows '^ready>'
    completes_all
}

@test "fish" {
    # With this folder there, fish does not set out to read every manual page.
    mkdir -p "$HOME/.local/share/fish/generated_completions"
    terminal 80 fish -C 'clsetup completions fish | source; set fish_autosuggestion_enabled 0
        function fish_prompt; echo "ready> "; end'
    shows '^ready>'
    completes_all
}
