// Lets `mayolab kat check --command ./adapter --set SET` check a port in Go.
//
// Fill in the three functions. One that you leave as it is answers "unsupported", and any other
// error answers "error". Print your own messages to standard error.
package main

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"
)

// --- Your code starts here.

func keygen(seed []byte) (publicKey, secretKey []byte, err error) {
	return nil, nil, errUnsupported
}

// sign returns the detached signature. The randomness is R for MAYO, and the salt for UOV.
func sign(secretKey, message, randomness []byte) ([]byte, error) {
	return nil, errUnsupported
}

// verify must pass the signature on as it is, whatever its length.
func verify(publicKey, message, signature []byte) (bool, error) {
	return false, errUnsupported
}

// --- Your code ends here.

var errUnsupported = errors.New("unsupported")

func encode(bytes []byte) string {
	if len(bytes) == 0 {
		return "-"
	}
	return hex.EncodeToString(bytes)
}

func answer(line string) (string, error) {
	request, rest, _ := strings.Cut(line, " ")
	var fields [][]byte
	for _, word := range strings.Fields(rest) {
		field, err := hex.DecodeString(strings.TrimPrefix(word, "-"))
		if err != nil {
			return "", err
		}
		fields = append(fields, field)
	}
	switch {
	case request == "keygen" && len(fields) == 1:
		publicKey, secretKey, err := keygen(fields[0])
		return encode(publicKey) + " " + encode(secretKey), err
	case request == "sign" && len(fields) == 3:
		signature, err := sign(fields[0], fields[1], fields[2])
		return encode(signature), err
	case request == "verify" && len(fields) == 3:
		valid, err := verify(fields[0], fields[1], fields[2])
		return map[bool]string{false: "0", true: "1"}[valid], err
	}
	return "", errUnsupported
}

func main() {
	// A bufio.Scanner would stop at the first line over 64 KiB.
	input := bufio.NewReader(os.Stdin)
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		reply, err := answer(line)
		if errors.Is(err, errUnsupported) {
			reply = "unsupported"
		} else if err != nil {
			reply = "error " + strings.ReplaceAll(err.Error(), "\n", " ")
		}
		fmt.Println(reply)
	}
}
