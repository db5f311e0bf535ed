#!/bin/sh
# Usage: require.sh NEED...
# Installs the needs that are missing on Debian and Ubuntu, and elsewhere prints the command that does.
set -eu

# need        Debian                    Fedora                    Arch
packages='
loader        libvulkan1                vulkan-loader             vulkan-icd-loader
driver        mesa-vulkan-drivers       mesa-vulkan-drivers       vulkan-radeon
radv          mesa-vulkan-drivers       mesa-vulkan-drivers       vulkan-radeon
layer         vulkan-validationlayers   vulkan-validation-layers  vulkan-validation-layers
headers       libvulkan-dev             vulkan-headers            vulkan-headers
gcc           build-essential           gcc                       gcc
g++           build-essential           gcc-c++                   gcc
gfortran      gfortran                  gcc-gfortran              gcc-fortran
clang         clang                     clang                     clang
cmake         cmake                     cmake                     cmake
glslang       glslang-tools             glslang                   glslang
hip           libamdhip64-dev           rocm-hip-devel            hip-runtime-amd
pkg-config    pkg-config                pkgconf-pkg-config        pkgconf
python3       python3                   python3                   python'

has_manifest() {
	for dir in /usr/share /usr/local/share /etc "${XDG_DATA_HOME:-${HOME:-}/.local/share}"; do
		for file in "$dir"/vulkan/$1; do
			[ -e "$file" ] && return
		done
	done
	return 1
}

has() {
	case $1 in
	loader) PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -q 'libvulkan\.so\.1 ' ;;
	driver) [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || has_manifest 'icd.d/*.json' ;;
	radv) has_manifest 'icd.d/radeon_icd*.json' ;;
	layer) has_manifest explicit_layer.d/VkLayer_khronos_validation.json ;;
	headers) [ -e /usr/include/vulkan/vulkan_core.h ] ;;
	glslang) command -v glslangValidator >/dev/null ;;
	hip) [ -e /usr/include/hip/hip_runtime_api.h ] ;;
	*) command -v "$1" >/dev/null ;;
	esac
}

# names COLUMN prints the packages that supply the missing needs.
names() {
	for need in $missing; do
		echo "$packages" | awk -v need="$need" -v column="$1" '$1 == need { print $column }'
	done | sort -u | xargs
}

missing=
for need; do
	has "$need" || missing="$missing $need"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo='sudo '
if command -v apt-get >/dev/null; then
	install="apt-get install -y --no-install-recommends $(names 2)"
	echo "Missing:$missing. Installing with: $sudo$install"
	# One broken source in the list need not stop the install.
	$sudo apt-get update -qq || true
	exec $sudo env DEBIAN_FRONTEND=noninteractive $install
fi

if command -v dnf >/dev/null; then
	advice="run: ${sudo}dnf install $(names 3)"
elif command -v pacman >/dev/null; then
	advice="run: ${sudo}pacman -S $(names 4)"
else
	advice="install your system's counterparts of Debian's $(names 2)"
fi
echo "Missing:$missing. Please $advice" >&2
exit 1
