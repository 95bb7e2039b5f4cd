#!/bin/sh
# Installs Debian packages for their programs alone: no service starts, and their own are disabled for the next boot.
set -eu
export DEBIAN_FRONTEND=noninteractive
# Where needrestart is installed, it may otherwise restart the machine's own services without asking.
export NEEDRESTART_SUSPEND=1

# Debian asks this file whether a package may start its service. One that is already there is the machine's own rule.
policy=/usr/sbin/policy-rc.d
if [ ! -e "$policy" ]; then
  trap 'rm -f "$policy"' EXIT
  trap 'exit 1' INT TERM HUP
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
fi

# One source that is out of reach fails the update, though the others may have all that is needed.
apt-get update -qq || true
apt-get install -y -qq --no-install-recommends -o DPkg::Use-Pty=0 -o DPkg::Lock::Timeout=120 "$@"

if [ -d /run/systemd/system ]; then
  for package in "$@"; do systemctl disable --quiet "$package" 2>/dev/null || true; done
fi
