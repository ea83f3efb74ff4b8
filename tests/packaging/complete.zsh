# Types a line and a tab into a real zsh, and prints what it offers.
# Usage: zsh -f complete.zsh FOLDER_WITH_COMPLETION LINE
zmodload zsh/zpty
cat >$1/setup.zsh <<END
fpath=($1 \$fpath)
autoload compinit && compinit -u -d $1/dump
compadd() {
  local -a found
  if (( ! \${@[(I)-[OAD]]} )); then
    builtin compadd -O found "\$@"
    print -rn -- " \$found " >>$1/offers
  fi
  builtin compadd "\$@"
}
offer() { _main_complete; print FINI''SHED }
zle -C offer complete-word offer
bindkey '^I' offer
END
: >$1/offers
zpty shell TERM=dumb timeout --foreground -s KILL 60 zsh -f -i
zpty -w shell "source $1/setup.zsh"
zpty -w -n shell "$2"$'\t'
zpty -r shell output '*FINISHED*'
zpty -d shell
cat $1/offers
