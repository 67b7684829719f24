"""The server process: `reflex run --env prod` without the build. Takes the port as its one argument."""

import os
import signal
import sys
import threading

from reflex.utils.exec import run_backend_prod
from reflex_base.constants import Env, LogLevel
from reflex_base.environment import environment


def _stop_when_the_launcher_is_gone() -> None:
    # The launcher holds the other end of stdin, so this returns even if it was killed outright.
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main(port: int) -> None:
    environment.REFLEX_ENV_MODE.set(Env.PROD)
    environment.REFLEX_SKIP_COMPILE.set(True)
    # Keeps assets from being copied into the finished build.
    environment.REFLEX_BACKEND_ONLY.set(True)
    threading.Thread(target=_stop_when_the_launcher_is_gone, daemon=True).start()
    run_backend_prod("127.0.0.1", port, LogLevel.ERROR, mount_frontend_compiled_app=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
