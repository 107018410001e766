"""Usage: terminal.py PASSWORD COMMAND...

Runs the command on a terminal of its own, and answers as a user would. Fails unless it
succeeds, having asked for a yes once and for the password once."""
import os
import pty
import re
import sys

answers = {rb"\[y/N\] ": "y", rb"\[sudo\] password for |\[sudo: authenticate\] ": sys.argv[1]}
asked = dict.fromkeys(answers, 0)
screen = b""
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "dumb"})  # for a log to read
while True:
    try:
        screen += os.read(terminal, 4096)
    except OSError:  # the command has closed its terminal
        break
    for question, answer in answers.items():
        if len(re.findall(question, screen)) > asked[question]:
            asked[question] += 1
            os.write(terminal, answer.encode() + b"\n")
print(screen.decode(errors="replace").replace("\r\n", "\n"))
if os.waitpid(pid, 0)[1] != 0:
    sys.exit("the command failed")
if set(asked.values()) != {1}:
    sys.exit(f"not asked once each: {asked}")
