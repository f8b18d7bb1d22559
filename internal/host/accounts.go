package host

import (
	"os/user"
	"runtime"
	"strconv"
	"strings"
)

// A User is an entry of /etc/passwd.
type User struct {
	Name, Password        string
	UID, GID              uint32
	FullName, Home, Shell string
}

// A Group is an entry of /etc/group.
type Group struct {
	Name, Password string
	GID            uint32
	Members        []string
}

// records returns the lines of an account file that have so many fields. An interpreter that
// cannot read the file knows of no accounts.
func (h *Host) records(name string, fields int) (records [][]string) {
	text, _ := h.FS().ReadFile(name)
	for line := range strings.Lines(string(text)) {
		if record := strings.Split(strings.TrimSpace(line), ":"); len(record) == fields && !strings.ContainsAny(line[:1], "#+-") {
			records = append(records, record)
		}
	}
	return records
}

// accountID reads an id, which macOS can write as a negative number. A malformed one is nobody's.
func accountID(text string) uint32 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		id = -1
	}
	return uint32(id)
}

// Users lists the users in the interpreter's own /etc/passwd.
func (h *Host) Users() (users []User) {
	for _, r := range h.records("/etc/passwd", 7) {
		users = append(users, User{r[0], r[1], accountID(r[2]), accountID(r[3]), r[4], r[5], r[6]})
	}
	return users
}

// Groups lists the groups in the interpreter's own /etc/group.
func (h *Host) Groups() (groups []Group) {
	for _, r := range h.records("/etc/group", 4) {
		groups = append(groups, Group{r[0], r[1], accountID(r[2]), strings.FieldsFunc(r[3], func(c rune) bool { return c == ',' })})
	}
	return groups
}

// hasDirectoryService reports whether to ask the system, since macOS keeps people out of the files.
func (h *Host) hasDirectoryService() bool { return runtime.GOOS == "darwin" && h.realFS }

// UserByName finds a user, or returns nil.
func (h *Host) UserByName(name string) *User {
	return h.findUser(func(u User) bool { return u.Name == name }, user.Lookup, name)
}

// UserByID finds a user, or returns nil.
func (h *Host) UserByID(uid uint32) *User {
	return h.findUser(func(u User) bool { return u.UID == uid }, user.LookupId, strconv.Itoa(int(uid)))
}

func (h *Host) findUser(matches func(User) bool, ask func(string) (*user.User, error), key string) *User {
	for _, u := range h.Users() {
		if matches(u) {
			return &u
		}
	}
	if h.hasDirectoryService() {
		if u, err := ask(key); err == nil {
			return &User{u.Username, "*", accountID(u.Uid), accountID(u.Gid), u.Name, u.HomeDir, ""}
		}
	}
	return nil
}

// GroupByName finds a group, or returns nil.
func (h *Host) GroupByName(name string) *Group {
	return h.findGroup(func(g Group) bool { return g.Name == name }, user.LookupGroup, name)
}

// GroupByID finds a group, or returns nil.
func (h *Host) GroupByID(gid uint32) *Group {
	return h.findGroup(func(g Group) bool { return g.GID == gid }, user.LookupGroupId, strconv.Itoa(int(gid)))
}

func (h *Host) findGroup(matches func(Group) bool, ask func(string) (*user.Group, error), key string) *Group {
	for _, g := range h.Groups() {
		if matches(g) {
			return &g
		}
	}
	if h.hasDirectoryService() {
		if g, err := ask(key); err == nil {
			return &Group{Name: g.Name, Password: "*", GID: accountID(g.Gid)}
		}
	}
	return nil
}
