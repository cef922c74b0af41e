@echo off
rem The command line of the installed app. Add this folder to the PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Furrow.exe" --no-warnings "%~dp0..\resources\app.asar\bin\furrow.js" %*
