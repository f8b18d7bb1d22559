// Package accounts looks up users and groups in the files that an interpreter can see.
package accounts

import (
	"os/user"
	"runtime"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/host/filesys"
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

// A Database is the users and groups that one interpreter knows of.
type Database struct {
	files     *filesys.View
	askSystem bool // macOS keeps people out of the files
}

// New returns the accounts that are listed in files. With realFS, macOS's directory service is asked too.
func New(files *filesys.View, realFS bool) Database {
	return Database{files, realFS && runtime.GOOS == "darwin"}
}

// records returns the lines of an account file that have so many fields. An interpreter that
// cannot read the file knows of no accounts.
func (db *Database) records(name string, fields int) (records [][]string) {
	text, _ := db.files.FS().ReadFile(name)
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
func (db *Database) Users() (users []User) {
	for _, r := range db.records("/etc/passwd", 7) {
		users = append(users, User{r[0], r[1], accountID(r[2]), accountID(r[3]), r[4], r[5], r[6]})
	}
	return users
}

// Groups lists the groups in the interpreter's own /etc/group.
func (db *Database) Groups() (groups []Group) {
	for _, r := range db.records("/etc/group", 4) {
		groups = append(groups, Group{r[0], r[1], accountID(r[2]), strings.FieldsFunc(r[3], func(c rune) bool { return c == ',' })})
	}
	return groups
}

// UserByName finds a user, or returns nil.
func (db *Database) UserByName(name string) *User {
	return db.findUser(func(u User) bool { return u.Name == name }, user.Lookup, name)
}

// UserByID finds a user, or returns nil.
func (db *Database) UserByID(uid uint32) *User {
	return db.findUser(func(u User) bool { return u.UID == uid }, user.LookupId, strconv.Itoa(int(uid)))
}

func (db *Database) findUser(matches func(User) bool, ask func(string) (*user.User, error), key string) *User {
	for _, u := range db.Users() {
		if matches(u) {
			return &u
		}
	}
	if db.askSystem {
		if u, err := ask(key); err == nil {
			return &User{u.Username, "*", accountID(u.Uid), accountID(u.Gid), u.Name, u.HomeDir, ""}
		}
	}
	return nil
}

// GroupByName finds a group, or returns nil.
func (db *Database) GroupByName(name string) *Group {
	return db.findGroup(func(g Group) bool { return g.Name == name }, user.LookupGroup, name)
}

// GroupByID finds a group, or returns nil.
func (db *Database) GroupByID(gid uint32) *Group {
	return db.findGroup(func(g Group) bool { return g.GID == gid }, user.LookupGroupId, strconv.Itoa(int(gid)))
}

func (db *Database) findGroup(matches func(Group) bool, ask func(string) (*user.Group, error), key string) *Group {
	for _, g := range db.Groups() {
		if matches(g) {
			return &g
		}
	}
	if db.askSystem {
		if g, err := ask(key); err == nil {
			return &Group{Name: g.Name, Password: "*", GID: accountID(g.Gid)}
		}
	}
	return nil
}
