import sys, warnings
print("to stdout", file=sys.stdout)
print("not recorded", file=sys.stderr)
sys.stdout.write("written\n")
try:
    sys.exit("why")
except SystemExit as stop:
    print(stop.code)
sys.setrecursionlimit(10**6)
warnings.simplefilter("error", DeprecationWarning)
warnings.filterwarnings("ignore", "quiet")
# Each line is an expression.
sys.maxsize, sys.float_info, sys.float_info.epsilon, sys.version_info >= (3, 8), sys.version_info[:2]
warnings.warn("old", DeprecationWarning)
warnings.warn("Quiet please", DeprecationWarning)
warnings.simplefilter("nonsense")
