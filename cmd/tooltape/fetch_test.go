package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

func init() { programs["fetch"] = fetch }

// fetch is a program to record. It requests each argument from the first upstream, and
// prints the reply. An argument is a path to get, or a path, a space and a body to post.
func fetch() {
	for _, arg := range os.Args[1:] {
		method := http.MethodGet
		path, body, hasBody := strings.Cut(arg, " ")
		if hasBody {
			method = http.MethodPost
		}
		request, err := http.NewRequest(method, os.Getenv("TOOLTAPE_URL")+path, strings.NewReader(body))
		must(err)
		response, err := client.Do(request)
		must(err)
		reply, err := io.ReadAll(response.Body)
		must(err)
		fmt.Println(response.StatusCode, response.Header.Get("X-Tooltape"), string(reply))
	}
}
