#!/bin/sh
# Usage: newer-mesa.sh FOLDER
# Unpacks Mesa from Debian 12's backports, whose RADV has cooperative matrices. It installs nothing, and elsewhere does nothing.
set -eu
[ ! -d "$1" ] && grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$(dirname "$1")"
echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm-backports main' >"$work/sources.list"
apt="apt-get -qq -oDir::Etc::SourceList=$work/sources.list -oDir::Etc::SourceParts=- -oDir::State::Lists=$work/lists -oDir::Cache=$work -oAPT::Sandbox::User=$(id -un)"
$apt update
(cd "$work" && $apt download mesa-vulkan-drivers/bookworm-backports libdrm2/bookworm-backports libdrm-amdgpu1/bookworm-backports)
for package in "$work"/*.deb; do
	dpkg -x "$package" "$work/root"
done
mv "$work/root" "$1"
