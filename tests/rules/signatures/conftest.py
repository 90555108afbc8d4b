def pytest_addoption(parser):
    parser.addoption("--update-logs", action="store_true", help="rewrite the headers of the files in logs/")
