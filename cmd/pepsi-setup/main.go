// Pepsi-setup checks the configuration and prepares the database.
package main

import "pepsi/internal/setup"

func main() { setup.Program.Main() }
