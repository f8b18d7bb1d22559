package vfs

// A watchedFile is a database in a read-only mount, which cannot be locked. Since it cannot keep a writer out,
// it checks after each read that none has come, and otherwise fails rather than mix two states of the data.
type watchedFile struct {
	*DiskFile
	seen      version
	isReading bool
}

// A version changes with each commit, and with a write that is later rolled back.
type version struct {
	changeCounter [4]byte
	modified      int64
}

const changeCounterOffset = 24

func (f *watchedFile) version() (v version, code Code) {
	if code = f.refuseIfLocked(sharedFirst, sharedSize); code != OK {
		return v, code
	}
	if code = f.DiskFile.Read(v.changeCounter[:], changeCounterOffset); code != OK && code != ShortRead {
		return v, code
	}
	st, err := f.table().Fstat(f.fd)
	v.modified = st.Mtime.UnixNano()
	return v, IOStat.onError(err)
}

func (f *watchedFile) Read(p []byte, offset int64) Code {
	code := f.DiskFile.Read(p, offset)
	if !f.isReading {
		return code
	}
	switch now, failure := f.version(); {
	case failure != OK:
		return failure
	case now != f.seen:
		return Busy
	}
	return code
}

func (f *watchedFile) Lock(level Level) (code Code) {
	if level > Shared {
		return ReadOnly
	}
	f.seen, code = f.version()
	f.isReading = code == OK
	return code
}

func (f *watchedFile) Unlock(level Level) Code {
	f.isReading = f.isReading && level != Unlocked
	return OK
}
