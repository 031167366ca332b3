"""A real gnome-keyring on a D-Bus session of its own, apart from the user's."""

import os
import subprocess
from contextlib import ExitStack, contextmanager

import secretstorage
from jeepney.io.blocking import open_dbus_connection

from tests.support.launch import wait_until

# With no service folders the bus can start nothing, so a prompt to unlock is dismissed instead of shown.
_BUS_CONFIGURATION = """
<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>
"""
_FOLDER_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")


class SecretService:
    """Reads and locks the keyring. A program that is given `environment` finds this keyring and no other."""

    def __init__(self, connection, environment):
        self.environment = environment
        self._collection = secretstorage.Collection(connection)

    def secrets(self):
        """Return the text of every entry, joined."""
        return "\n".join(item.get_secret().decode() for item in self._collection.get_all_items())

    def lock(self):
        self._collection.lock()


@contextmanager
def secret_service(folder):
    """Run a bus and an unlocked keyring that keep all their files in `folder`."""
    address = f"unix:path={folder}/bus"
    environment = dict.fromkeys(_FOLDER_VARIABLES, str(folder)) | {"DBUS_SESSION_BUS_ADDRESS": address}
    configuration = folder / "bus.conf"
    configuration.write_text(_BUS_CONFIGURATION.format(address=address))
    with ExitStack() as stack:

        def start(*command):
            process = subprocess.Popen(
                command, env=environment | {"PATH": os.environ["PATH"]}, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        bus = start("dbus-daemon", "--nofork", "--print-address", f"--config-file={configuration}")
        assert bus.stdout.readline(), "the bus did not start"
        connection = stack.enter_context(open_dbus_connection(address))
        daemon = start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        daemon.stdin.write(b"made-up-password")
        daemon.stdin.close()
        wait_until(lambda: secretstorage.check_service_availability(connection))
        yield SecretService(connection, environment)
