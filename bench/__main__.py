from bench.cli.entry import ladder

if __name__ == "__main__":
    ladder()
