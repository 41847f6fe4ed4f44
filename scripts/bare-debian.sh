# shellcheck shell=bash
# Sourced by the scripts that work in a Debian fresh from debootstrap. They need root.

# Runs the calling script again with mounts and processes of its own, and with an empty folder in SHOTSEG_BARE.
# That folder is removed afterwards, unless KEEP is set.
enter_namespace() {
    if [ -n "${SHOTSEG_BARE:-}" ]; then return; fi
    scripts/install-packages bare
    SHOTSEG_BARE=$(mktemp -d)
    export SHOTSEG_BARE
    if [ -n "${KEEP:-}" ]; then
        echo "The new systems stay in $SHOTSEG_BARE." >&2
    else
        trap 'rm -rf --one-file-system "$SHOTSEG_BARE"' EXIT
    fi
    unshare --mount --pid --fork --kill-child --mount-proc "scripts/$(basename "$0")" "$@"
    exit
}

# bootstrap ROOT RELEASE: the release is a number or a code name. The new system takes this one's mirror, pip settings
# and certificates.
bootstrap() {
    local root=$1 codename mirror
    codename=$(awk -F, -v release="$2" '$1 == release || $3 == release { print $3 }' /usr/share/distro-info/debian.csv)
    if [ -z "$codename" ]; then
        echo "Debian has no release $2." >&2
        exit 2
    fi
    # shellcheck disable=SC2016 # apt expands it
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    debootstrap --variant=minbase --include=ca-certificates "$codename" "$root" ${mirror:+"$mirror"} >/dev/null
    for settings in /etc/hosts /etc/pip.conf /usr/local/share/ca-certificates /etc/ssl/certs/ca-certificates.crt; do
        if [ -e $settings ]; then cp -rL --parents $settings "$root"; fi
    done
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d" # start no services
}

# inside ROOT COMMAND...: runs it in the folder /shotseg of that system.
inside() {
    local root=$1
    shift
    if ! mountpoint -q "$root/proc"; then
        mount --bind "$root" "$root"
        mount -t proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        mount --rbind /sys "$root/sys" # Slurm counts the CPUs there
    fi
    chroot "$root" env -C /shotseg PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
}
