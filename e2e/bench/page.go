package main

func writePage() error { return nil }
