import { isAllowed, normalize } from '../../shell/disk.ts';
import { isKnown } from '../../shell/index.ts';
import type { Container } from '../../model/types/index.ts';
import { remembering } from '../../util/memoize.ts';
import { type Registry, repositoryOf } from '../images.ts';
import { absolute, ContainerFiles, isWithin } from '../runtime/files.ts';
import type { Launch } from '../runtime/process.ts';

/** The programs of the busybox image, apart from those that the shell has. */
const BUSYBOX = `acpid add-shell addgroup adduser adjtimex ar arch arp arping ascii ash base32 base64 basename bc beep blkdiscard
  blkid blockdev bootchartd brctl bunzip2 busybox bzcat bzip2 cal chat chattr chgrp chmod chown chpasswd chpst chroot chrt chvt
  cksum clear cmp comm conspy cp cpio crc32 crond crontab cryptpw cttyhack cut date dc dd deallocvt delgroup deluser depmod
  devmem df dhcprelay diff dirname dmesg dnsd dnsdomainname dos2unix dpkg dpkg-deb du dumpkmap dumpleases ed egrep eject env
  envdir envuidgid ether-wake expand expr factor fakeidentd fallocate fatattr fbset fbsplash fdflush fdformat fdisk fgconsole
  fgrep find findfs flock fold free freeramdisk fsck fsck.minix fsfreeze fstrim fsync ftpd ftpget ftpput fuser getconf getfattr
  getopt getty groups gunzip gzip halt hd hdparm hexdump hexedit hostid hostname httpd hush hwclock i2cdetect i2cdump i2cget
  i2cset i2ctransfer id ifconfig ifdown ifenslave ifplugd ifup inetd init insmod install ionice iostat ip ipaddr ipcalc ipcrm
  ipcs iplink ipneigh iproute iprule iptunnel kbd_mode killall killall5 klogd last less link linux32 linux64 linuxrc ln loadfont
  loadkmap logger login logname logread losetup lpd lpq lpr ls lsattr lsmod lsof lspci lsscsi lsusb lzcat lzma lzop makedevs
  makemime man md5sum mdev mesg microcom mim mkdir mkdosfs mke2fs mkfifo mkfs.ext2 mkfs.minix mkfs.vfat mknod mkpasswd mkswap
  mktemp modinfo modprobe more mount mountpoint mpstat mt mv nameif nanddump nandwrite nbd-client netstat nice nl nmeter
  nohup nologin nproc nsenter ntpd od openvt partprobe passwd paste patch pgrep pidof ping ping6 pipe_progress
  pivot_root pkill pmap popmaildir poweroff powertop printenv ps pscan pstree pwd pwdx raidautorun rdate rdev readahead readlink
  readprofile realpath reboot reformime remove-shell renice reset resize resume rev rmdir rmmod route rpm rpm2cpio rtcwake
  run-init run-parts runlevel runsv runsvdir rx script scriptreplay seedrng sendmail seq setarch setconsole setfattr setfont
  setkeycodes setlogcons setpriv setserial setsid setuidgid sha1sum sha256sum sha3sum sha512sum showkey shred shuf slattach
  smemcap softlimit split ssl_client start-stop-daemon stat strings stty su sulogin sum sv svc svlogd svok swapoff swapon
  switch_root sync sysctl syslogd tac tar taskset tc tcpsvd tee telnet telnetd tftp tftpd time timeout top tr traceroute
  traceroute6 tree truncate ts tsort tty ttysize tunctl ubiattach ubidetach ubimkvol ubirename ubirmvol ubirsvol ubiupdatevol
  udhcpc udhcpc6 udhcpd udpsvd uevent umount uname unexpand uniq unix2dos unlink unlzma unshare unxz unzip uptime users usleep
  uudecode uuencode vconfig vi vlock volname w wall watch watchdog which who whoami whois xargs xxd xz xzcat yes zcat zcip`;
const isApplet = remembering((name: string) => BUSYBOX.split(/\s+/).includes(name));

export const isInBusybox = (name: string): boolean => isApplet(name) || BUILT_IN.test(name);

/** What busybox's shell has built in, and ours has not. */
const BUILT_IN =
  /^(\.|source|alias|unalias|command|getopts|hash|history|jobs|fg|bg|let|local|readonly|times|type|ulimit|umask)$/;
/** What our shell has, and busybox has not. */
const NOT_IN_BUSYBOX =
  /^(bash|dash|zsh|compgen|complete|curl|dig|jq|perl|stress|redis-cli|apt|apt-get|apk|ssh-keygen|envsubst|column|nano|vim|cd|exit|export|exec|source)$/;
const STANDARD_PATH = /^(\/usr)?(\/local)?\/s?bin\//;

/**
 * Whether a container is sure not to have a program. Images are not really there, so that is known only of busybox, of what an
 * image's entry lists, and of a whole command line that was written as one word.
 */
export function lacksProgram(registry: Registry, container: Container, program: string): boolean {
  const name = program.replace(STANDARD_PATH, '');
  const { lacks } = registry.entryOf(container.image);
  if (lacks?.some((listed) => listed.replace(STANDARD_PATH, '') === name) || /\s/.test(program)) return true;
  if (!/(^|\/)busybox$/.test(repositoryOf(container.image)) || mayBeInVolume(container, program)) return false;
  return NOT_IN_BUSYBOX.test(name) || !(isKnown(name) || isApplet(name));
}

/** Likewise for a command in a script, which may first have written the file that it runs. */
export const scriptLacks = (registry: Registry, container: Container, name: string): boolean =>
  !name.includes('/') && !BUILT_IN.test(name) && lacksProgram(registry, container, name);

function mayBeInVolume({ volumeMounts = [], env }: Container, program: string): boolean {
  if (program.startsWith('/')) return volumeMounts.some(({ mountPath }) => program.startsWith(mountPath));
  const isReplaced = volumeMounts.some(({ mountPath }) => STANDARD_PATH.test(`${mountPath}/`));
  return isReplaced || program.includes('/') || env?.some(({ name }) => name === 'PATH') === true;
}

/** A file in one of the container's volumes, where its scripts may be. */
export function mountedFile(
  { volumeMounts = [] }: Container,
  path: string,
  shellSetup: Launch['shellSetup'],
): { text: string; isExecutable: boolean } | undefined {
  if (path.startsWith('/') && !volumeMounts.some(({ mountPath }) => isWithin(path, absolute(mountPath))))
    return undefined;
  const { mounts, user, directory } = shellSetup();
  const files = new ContainerFiles({ mounts, user });
  const key = normalize(path.startsWith('/') ? path : `${directory}/${path}`);
  const text = files.get(key);
  return text === undefined ? undefined : { text, isExecutable: isAllowed(user, files.attributesOf(key), 'x') };
}
