"""What a sheet, key, feedback, quiz or report says, whatever it is printed on."""
