package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return content
}

// killedStore returns a store as a kill leaves it, with its second order only in its WAL, and a backup of its first.
func killedStore(t *testing.T) (path, backup string) {
	live, path, backup := newPath(t), newPath(t), newPath(t)
	s := openAt(t, live, sqlstore.Options{})
	storetest.Win(t, s, storetest.Record("1"), storetest.Create("A", ""))
	testkit.Must(t, Backup(t.Context(), live, backup))
	storetest.Win(t, s, storetest.Record("2"), storetest.Create("B", ""))
	for _, suffix := range []string{"", "-wal", "-shm"} {
		testkit.Must(t, os.WriteFile(path+suffix, readFile(t, live+suffix), 0o600))
	}
	return path, backup
}

func eventsAt(t *testing.T, path string) int {
	return len(storetest.Events(t, openAt(t, path, sqlstore.Options{})))
}

func TestARestoreThatIsKilledBetweenItsRenamesIsFinishedByTheNextStart(t *testing.T) {
	for renamed := range 4 {
		path, backup := killedStore(t)
		testkit.Must(t, os.WriteFile(stagedPath(path), readFile(t, backup), 0o600))
		staged, err := os.Stat(stagedPath(path))
		testkit.Must(t, err)
		aside := asideName(path, staged)
		for _, suffix := range []string{"", "-wal", "-shm"}[:renamed] {
			testkit.Must(t, os.Rename(path+suffix, aside+suffix))
		}
		testkit.Equal(t, fmt.Sprint("events in the new store and the old, after ", renamed), [2]int{eventsAt(t, path), eventsAt(t, aside)}, [2]int{1, 2})
	}
}

func TestRestoreRefusesWhatIsNoSoundBackupAndMovesNothing(t *testing.T) {
	path, backup := killedStore(t)
	good := readFile(t, backup)
	damaged := bytes.Clone(good)
	clear(damaged[bytes.Index(good, []byte("trace-1"))/4096*4096:][:4096])
	execute(t, backup, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	for says, content := range map[string][]byte{
		"not a database": []byte(strings.Repeat("id,total\n", 99)), "empty": nil, "damaged": damaged, "malformed": good[:len(good)/2],
		"newer release": readFile(t, backup),
	} {
		testkit.Must(t, os.WriteFile(backup, content, 0o600))
		_, err := Restore(t.Context(), path, backup)
		files, _ := os.ReadDir(filepath.Dir(path))
		if !strings.Contains(fmt.Sprint(err), says) || len(files) != 3 {
			t.Errorf("got %v and the files %v, want an error that says %q", err, files, says)
		}
	}
	_, err := Restore(t.Context(), newPath(t), path)
	testkit.Equal(t, "a file whose WAL has commits is refused", strings.Contains(fmt.Sprint(err), "-wal beside it"), true)
	testkit.Equal(t, "events", eventsAt(t, path), 2)
}

func TestABackupIsNotOpenedBesideAnotherFilesWAL(t *testing.T) {
	path, backup := killedStore(t)
	testkit.Must(t, os.WriteFile(path, readFile(t, backup), 0o600))
	wal := readFile(t, path+"-wal")
	_, openErr := Open(t.Context(), path, sqlstore.Options{})
	for _, err := range []error{openErr, Backup(t.Context(), path, newPath(t))} {
		testkit.Equal(t, fmt.Sprint("it says what to do in ", err), strings.Contains(fmt.Sprint(err), "restore subcommand"), true)
	}
	testkit.Equal(t, "both are as they were", bytes.Equal(readFile(t, path), readFile(t, backup)) && bytes.Equal(readFile(t, path+"-wal"), wal), true)

	aside, err := Restore(t.Context(), path, backup)
	_, statErr := os.Stat(aside + "-wal")
	testkit.Must(t, errors.Join(err, statErr))
	testkit.Equal(t, "events", eventsAt(t, path), 1)
}
