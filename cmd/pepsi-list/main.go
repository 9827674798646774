// Pepsi-list manages mailing lists and their members.
package main

import "pepsi/internal/listcmd"

func main() { listcmd.Program.Main() }
