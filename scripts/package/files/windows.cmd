@echo off
setlocal
set "WAVESIFT_APP=%~dp0wavesift-app.exe"
"%~dp0resources\app\.toolchain\node\bin\node.exe" "%~dp0resources\app\out\main\cli.js" %*
