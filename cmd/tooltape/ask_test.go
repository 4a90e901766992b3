package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	programs["ask"] = ask
	commands["snapshot"] = snapshot
}

// ask is a program to record. It sends each argument as a prompt, or as
// CASE:PROMPT, and prints the reply. These arguments do something else:
// -fail exits 7; -kill, -int and -term signal tooltape; -wait=FILE waits for a
// file; and -append=FILE adds a comment to one.
func ask() {
	for _, arg := range os.Args[1:] {
		verb, file, _ := strings.Cut(arg, "=")
		if signal, ok := map[string]os.Signal{"-kill": os.Kill, "-int": os.Interrupt, "-term": syscall.SIGTERM}[arg]; ok {
			parent, err := os.FindProcess(os.Getppid())
			must(err)
			must(parent.Signal(signal))
			if signal != os.Kill {
				time.Sleep(time.Minute) // until the signal is passed on
			}
			return
		}
		switch verb {
		case "-fail":
			os.Exit(7)
		case "-wait":
			waitForFile(file)
		case "-append":
			text, err := os.ReadFile(file)
			must(err)
			must(os.WriteFile(file, append(text, "# edited\n"...), 0o644))
		default:
			sendPrompt(arg)
		}
	}
}

func waitForFile(name string) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(name); err == nil {
			return
		}
	}
	panic(name + " did not appear")
}

func sendPrompt(arg string) {
	id, prompt, tagged := strings.Cut(arg, ":")
	if !tagged {
		id, prompt = "", arg
	}
	request, err := http.NewRequest(http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions",
		strings.NewReader(fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":%q}]}`, prompt)))
	must(err)
	request.Header.Set("X-Tooltape-Case", id)
	response, err := client.Do(request)
	must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(err)
	fmt.Println(response.StatusCode, response.Header.Get("X-Tooltape"), string(body))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// snapshot DIR prints each file's name, hash and time, to show what a command has touched.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintf(ts.Stdout(), "%s %.4x %v\n", path, sha256.Sum256([]byte(ts.ReadFile(path))), info.ModTime())
		}
		return err
	}))
}
