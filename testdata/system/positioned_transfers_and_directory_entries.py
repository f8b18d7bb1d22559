"""Scattered reads and writes at an offset, nodes made through dir_fd, and what an entry keeps of a removed file."""
import os
import stat

fd = os.open("file", os.O_RDWR | os.O_CREAT)
print(os.pwritev(fd, [b"ab", b"cde"], 2), os.lseek(fd, 0, os.SEEK_CUR))
buffers = [bytearray(3), bytearray(9)]
print(os.preadv(fd, buffers, 1), buffers)
print(os.fpathconf(fd, "PC_NAME_MAX") == os.statvfs(".").f_namemax)

os.mkdir("before")
folder = os.open("before", os.O_RDONLY)
os.rename("before", "after")
os.mkfifo("pipe", dir_fd=folder)
status = os.stat("after/pipe")
[entry] = os.scandir(folder)
os.remove("after/pipe")
print(stat.S_ISFIFO(status.st_mode), entry.name, entry.inode() == status.st_ino)
