"""A process that sends itself SIGTSTP is stopped before it goes on, also after it has had a handler."""
import os
import signal
import sys

for before in "pass", "signal.signal(signal.SIGTSTP, print); signal.signal(signal.SIGTSTP, signal.SIG_DFL)":
    code = f"import os, signal; {before}; os.kill(os.getpid(), signal.SIGTSTP); os._exit(3)"
    pid = os.posix_spawn(sys.executable, [sys.executable, "-c", code], None, setpgroup=0, setsigdef=[signal.SIGTSTP])
    status = os.waitpid(pid, os.WUNTRACED)[1]
    os.kill(pid, signal.SIGCONT)
    print(os.WIFSTOPPED(status), os.WSTOPSIG(status) == signal.SIGTSTP, os.waitpid(pid, 0)[1] >> 8)
